// NVIDIA's XID codes. The actions are the immediate ones in its catalogue of October 2025.

/** In rising order of gravity. A `consequence` only follows another error, or a job that was killed. */
const JUDGEMENTS = ['consequence', 'application', 'warning', 'fault'] as const;

export interface Xid {
  readonly judgement: (typeof JUDGEMENTS)[number];
  /** What happened, as a phrase. Null for a code that is not listed. */
  readonly event: string | null;
  readonly advice: string | null;
}

const RESET = 'Drain the node and reset the card.';
const RESTART_JOB = 'Restart the application.';
const ASK_SUPPORT = 'It needs no action now. Ask support if it comes again.';

/** Within a judgement, a later row is graver. */
const ROWS: readonly (readonly [codes: readonly number[], Xid['judgement'], event: string, advice: string | null])[] = [
  [[45], 'consequence', 'work was cleaned up after an abort or an earlier error', null],
  [[43], 'application', "a job's work was stopped", null],
  [[13], 'application', 'an engine exception', RESTART_JOB],
  [[31], 'application', 'a bad memory address', RESTART_JOB],
  [[68], 'application', 'a video decoder exception', RESTART_JOB],
  [[32], 'application', 'a corrupt command stream', RESTART_JOB],
  [[69], 'application', 'a class error', RESTART_JOB],
  [[154], 'warning', 'the recovery action changed', "Do what the code's line in the kernel log says."],
  [[63], 'warning', 'a memory row was remapped', 'It needs no action now. The next reset of the card repairs it.'],
  [[92], 'warning', 'many single-bit memory errors', ASK_SUPPORT],
  [[121], 'warning', 'an error on the link to the CPU', ASK_SUPPORT],
  [[94], 'warning', 'a contained memory error', 'Restart the application that was hit. Other jobs are safe.'],
  [[109], 'warning', 'a context switch timed out', RESET],
  [
    [144, 145, 146, 147, 148, 149, 150],
    'warning',
    'an NVLink error',
    "Look up the sub-code that the kernel log gives in NVIDIA's XID catalogue.",
  ],
  [[155], 'fault', 'a software-defined link error', RESET],
  [[156], 'fault', 'a resource was retired', RESET],
  [[151], 'fault', 'a key rotation error', 'Drain the node and restart the VM.'],
  [[110], 'fault', 'a security fault', RESET],
  [[119], 'fault', 'the GSP timed out', RESET],
  [[120], 'fault', 'a GSP error', RESET],
  [[46], 'fault', 'the card stopped', RESET],
  [[62], 'fault', 'its microcontroller halted', RESET],
  [[136], 'fault', 'link training failed', RESET],
  [[143], 'fault', 'start-up failed', RESET],
  [[158], 'fault', 'a fatal timeout', RESET],
  [[74], 'fault', 'an NVLink error', 'Drain the node and ask support. The fault may be at the far end of the link.'],
  [[54], 'fault', 'auxiliary power is missing', "Drain the node and inspect the card's power cables."],
  [[95], 'fault', 'an uncontained memory error', RESET],
  [[140], 'fault', 'an unrecovered memory error', RESET],
  [[48], 'fault', 'a double-bit memory error', RESET],
  [[64], 'fault', 'remapping a memory row failed', 'Drain the node, reset the card, and ask support.'],
  [[79], 'fault', 'the card fell off the bus', 'Drain the node, restart the machine, and ask support.'],
];

const BY_CODE = new Map(
  ROWS.flatMap(([codes, judgement, event, advice], row) =>
    codes.map((code) => [code, { judgement, event, advice, row }] as const),
  ),
);

/** A code that is not listed is unknown, not harmless. */
const UNLISTED: Xid = { judgement: 'warning', event: null, advice: "Look the code up in NVIDIA's XID catalogue." };

export function xidOf(code: number): Xid {
  return BY_CODE.get(code) ?? UNLISTED;
}

/** Higher for a graver code, and 0 for code 0, which is no error. No two codes rank alike. */
export function gravityOf(code: number): number {
  if (code === 0) return 0;
  const rank =
    (JUDGEMENTS.indexOf(xidOf(code).judgement) + 1) * (ROWS.length + 1) + (BY_CODE.get(code)?.row ?? ROWS.length);
  return rank + code / (code + 1);
}

/** Whether NVIDIA's device plugin and DRA driver, as they are set up by default, withdraw a card that has the code. */
export function isWithdrawing(code: number): boolean {
  return ![0, 13, 31, 43, 45, 68, 109].includes(code);
}

/** Whether NVIDIA says that a card with the code can go on working as it is. */
export function needsNoReset(code: number): boolean {
  return xidOf(code).judgement === 'application' || [63, 92, 94, 121].includes(code);
}
