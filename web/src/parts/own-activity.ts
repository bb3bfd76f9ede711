/** Whether it is one of the node's own, such as a flow's run, and no plugin's. */
export const isOwnActivity = (activity: string): boolean => activity.startsWith("system.");
