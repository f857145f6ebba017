const DATA_FILE =
  /(?:\.(?:log|out|output|lock|lockb|jsonl|ndjson|csv|tsv|map|har)|\.log\.\d+|\.min\.(?:js|css|json)|[-.]lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/i;
/** JSON and XML are often written by hand, and those files are seldom this long. */
const LARGE_DATA_FILE = /\.(?:json|geojson|xml)$/i;
const LARGE_DATA_CHARS = 40_000;
const MINIFIED_CHARS_PER_LINE = 2000;

/** Whether a file that the agent opened is a log, a lock file, minified or data, and so not one it will edit by hand. */
export function isDataFile(path: string, text: string): boolean {
  if (DATA_FILE.test(path)) return true;
  if (LARGE_DATA_FILE.test(path) && text.length > LARGE_DATA_CHARS) return true;
  const fewLines = Math.floor(text.length / MINIFIED_CHARS_PER_LINE);
  return /\.(?:[cm]?js|css|json|svg)$/i.test(path) && text.split('\n', fewLines + 1).length <= fewLines;
}
