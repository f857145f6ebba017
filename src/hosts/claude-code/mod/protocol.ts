import type { Settings } from '../../../config/schema.ts';

export interface ModConfig {
  active: boolean;
  settings: Settings;
  artifactsFolder: string;
  /** Without RTK to ask, the mod adds the cap by itself. */
  hasRtk: boolean;
}

/** What the hook bundle answers when the mod hands it a payload. */
export interface ModReply {
  config: ModConfig;
  /** The rewritten command. */
  command?: string;
  /** A structured result in place of the tool's own. */
  output?: unknown;
  /** A note from us to follow the result. */
  context?: string;
  /** The final text of the result, where no structured form can carry it. */
  text?: string;
}
