import { constants, setPriority } from "node:os";

// The processes that a test starts inherit it.
setPriority(constants.priority.PRIORITY_LOW);
