interface ImportMeta {
  /** Imports every matching JSON file at bundle time, keyed by path. A file's value is its module's `default`. */
  glob<Module>(pattern: string, options: { eager: true }): Record<string, Module>;
}
