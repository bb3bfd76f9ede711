/** Whether an address that `job.address` gave is this machine's own, so that nothing crosses a network. */
export const isLoopback = (address: string): boolean => address === "::1" || /^127(?:\.\d+){3}$/.test(address);
