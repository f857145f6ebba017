const OPTION_ROW = /^( {2}-\S+)( #0)?(?= {2})/gm;

/** clipanion writes a flag's value as `#0`, in its table of options and in its lines of usage. */
export function withValuesNamed(help: string): string {
  const aligned = help.replace(OPTION_ROW, (_row, flag, value) => flag + (value ? ' VALUE' : '   '));
  return aligned.replaceAll(' #0]', ' VALUE]');
}
