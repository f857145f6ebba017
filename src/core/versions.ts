/** Compares the numbers in two versions, such as `v18.20.8` and `>=20.12`. */
export function isOlder(version: string, least: string): boolean {
  const [has, needs] = [version, least].map((text) => /\d+(?:\.\d+)*/.exec(text)?.[0]);
  return has !== undefined && has.localeCompare(needs ?? '', 'en', { numeric: true }) < 0;
}
