/** Messages between this service's replicas. None is kept, so whoever waits for one also checks the database. */
export const subjects = {
  /** Holds a device's id and one of its queues, or the id alone for all of them. */
  wake: 'companion.wake',
  jobEnded: (jobId: string) => `companion.job.${jobId}.ended`,
  /** It has left, has been revoked, or has a new bridge. */
  deviceChanged: (deviceId: string) => `companion.device.${deviceId}.changed`,
  frame: (deviceId: string) => `companion.device.${deviceId}.frame`,
  openStream: (bridgeId: string) => `companion.bridge.${bridgeId}.open`,
  stream: (streamId: string, to: 'phone' | 'runner') => `companion.stream.${streamId}.${to}`,
};
