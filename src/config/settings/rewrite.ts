import { choice, flag, lever, safestAt, text, userOnly, whole } from '../setting.ts';

export const REWRITE_SETTINGS = {
  execRewriteBackend: lever(
    choice(['rtk-then-head', 'rtk', 'head', 'off'], 'What rewrites a noisy read-only command.'),
    'off',
  ),
  execRewriteScope: safestAt(
    'simple',
    userOnly(choice(['readOnly', 'simple'], 'Rewrite any read-only command line, or only a single plain command.')),
  ),
  execRewriteRtkBinary: userOnly(text('rtk', 'The RTK program: a name on PATH, or a path.')),
  execRewriteRtkTimeoutMs: whole(2000, 50, 'How long RTK may take to propose a rewrite.', 5000),
  execRewriteUnchecked: userOnly(
    flag(false, 'Use RTK even where the host then judges permissions on the rewritten text.'),
  ),
  readOnlyExecMaxLines: whole(50_000, 10, 'The most lines of a read-only command’s output that are shown.'),
  captureMaxLines: userOnly(
    whole(0, 0, 'Stop a command that can run away at this many lines. 0 stops it only at 64 MB of output.'),
  ),
};
