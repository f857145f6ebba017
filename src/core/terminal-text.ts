// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal codes are made of control characters
export const TERMINAL_CODE =
  /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>M])/g;
/** What a terminal would act on, but for tabs and line ends. */
const ACTIVE_CONTROL = /[\x05\x07\x08\x0e\x0f\x1b\x80-\x9f]/g;
const CONTROL_PICTURES = 0x2400;

function pictureOf(control: string): string {
  const code = control.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : `\\x${code.toString(16)}`;
}

/** Text that is safe to print. Known codes are dropped, and any other control character is shown instead of obeyed. */
export function plainText(text: string): string {
  if (text.search(ACTIVE_CONTROL) < 0) return text;
  return text.replace(TERMINAL_CODE, '').replace(ACTIVE_CONTROL, pictureOf);
}

/** UTF-16 that was read as UTF-8, as a Windows log is: every other character is a zero. */
export function isWideText(text: string): boolean {
  return text.includes('\0') && /\0(?:[ -~]\0){8}/.test(text);
}
