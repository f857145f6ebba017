import type { Runtime } from '../../config/runtime.ts';
import type { HostTable } from '../../core/host.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';

/** Every host, by the name that users type. A part is loaded when it is first asked for. */
export const HOSTS: HostTable<Runtime, TranscriptReader> = {
  'claude-code': {
    setup: () => import('../../hosts/claude-code/setup.ts'),
    codec: () => import('../../hosts/claude-code/codec.ts'),
    transcript: () => import('../../hosts/claude-code/transcript.ts'),
    status: () => import('../../hosts/claude-code/status-payload.ts'),
  },
  codex: {
    setup: () => import('../../hosts/codex/setup.ts'),
    codec: () => import('../../hosts/codex/codec.ts'),
    transcript: () => import('../../hosts/codex/transcript.ts'),
  },
  copilot: {
    setup: () => import('../../hosts/copilot/setup.ts'),
    codec: () => import('../../hosts/copilot/codec.ts'),
    transcript: () => import('../../hosts/copilot/transcript.ts'),
  },
  gemini: {
    setup: () => import('../../hosts/gemini/setup.ts'),
    codec: () => import('../../hosts/gemini/codec.ts'),
    transcript: () => import('../../hosts/gemini/transcript.ts'),
  },
  openclaw: {
    setup: () => import('../../hosts/openclaw/setup.ts'),
    transcript: () => import('../../hosts/openclaw/transcript.ts'),
  },
  opencode: {
    setup: () => import('../../hosts/opencode/setup.ts'),
    transcript: () => import('../../hosts/opencode/transcript.ts'),
  },
  pi: {
    setup: () => import('../../hosts/pi/setup.ts'),
    transcript: () => import('../../hosts/pi/transcript.ts'),
  },
};
