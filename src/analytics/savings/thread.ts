import { reader } from '../../hosts/claude-code/transcript.ts';
import { type Thread, toThread } from '../../sessions/thread.ts';

export { distinctRequests, type Exchange, requestsOf, type Thread } from '../../sessions/thread.ts';

export function readThread(path: string): Thread {
  return toThread(reader.read(path));
}
