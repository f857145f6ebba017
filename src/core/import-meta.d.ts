interface ImportMeta {
  /** Imports every matching file at bundle time, keyed by path. A JSON file's value is its module's `default`. */
  glob<Module>(pattern: string, options: { eager: true }): Record<string, Module>;
  /** The same, but a file's code runs only when its function is called. */
  glob<Module>(pattern: string): Record<string, () => Promise<Module>>;
}
