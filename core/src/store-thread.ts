/** Puts together the thread that holds an embedded database, as `start.ts` does a node. */
import { featureOperations } from "./features/operations.ts";
import { warm } from "./launch/warm.ts";
import { serveStore } from "./store/libsql/thread-main.ts";

serveStore(featureOperations);
warm();
