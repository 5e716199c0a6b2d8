const FINAL_TEXT_FRAME = 0x81;
const LONGEST_SHORT_LENGTH = 125;
const LENGTH_IN_TWO_BYTES = 126;
const CLOSING_BRACE = 0x7d;

/** The longest message that `textFrames` can frame. */
export const MAX_FRAME_BYTES = 0xffff;

/** For each payload, the WebSocket frame (RFC 6455, section 5.2) of the text `head`, the payload and `}`, in one buffer. */
export function textFrames(head: Buffer, payloads: readonly Buffer[]): Buffer {
  let size = 0;
  for (const payload of payloads) {
    const length = head.length + payload.length + 1;
    size += length + (length > LONGEST_SHORT_LENGTH ? 4 : 2);
  }
  const frames = Buffer.allocUnsafe(size);
  let at = 0;
  for (const payload of payloads) {
    const length = head.length + payload.length + 1;
    frames[at++] = FINAL_TEXT_FRAME;
    frames[at++] = length > LONGEST_SHORT_LENGTH ? LENGTH_IN_TWO_BYTES : length;
    if (length > LONGEST_SHORT_LENGTH) at = frames.writeUInt16BE(length, at);
    frames.set(head, at);
    frames.set(payload, at + head.length);
    at += length;
    frames[at - 1] = CLOSING_BRACE;
  }
  return frames;
}
