/** The most of one output that is stored. Past it the middle is left out, and the preview says so. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** A larger hook payload is not parsed: the host carries on with its own result. */
export const MAX_PAYLOAD_BYTES = 128 * 1024 * 1024;

/** Under every host's own cap, so that a replacement is never cut or spilled again. */
export const MAX_REPLACEMENT_CHARS = 28_000;

/** Hosts cut what a hook adds to the context at about this length. */
export const MAX_CONTEXT_CHARS = 10_000;
