import { liveConversation } from '../../sessions/conversation.ts';
import type { Message } from '../../sessions/message.ts';
import { reader } from './transcript.ts';

export function readConversation(path: string, from: number = 0): Message[] {
  return liveConversation(reader.read(path, from));
}
