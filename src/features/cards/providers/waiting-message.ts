/** The kubelet's messages for these name an image, a Secret or a key. Others can quote a command or an environment value. */
const SAFE_REASONS = new Set<unknown>([
  'ErrImagePull',
  'ImagePullBackOff',
  'ErrImageNeverPull',
  'InvalidImageName',
  'CreateContainerConfigError',
]);

/** Whether the message of a container that waits for this reason is kept, in memory and in snapshots. */
export const keepsWaitingMessage = (reason: unknown): boolean => SAFE_REASONS.has(reason);
