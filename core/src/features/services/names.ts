/** The place of a service that runs once in the cluster. One that runs on each node has a seat under each one's name. */
export const ANYWHERE = "";

/** That of every cycle's job. */
export const WATCHER = "services";

/** The service that removes what has expired. */
export const HOUSEKEEPER = "generalMain";
