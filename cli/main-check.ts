// `skewscope check` by itself, which starts sooner than the whole command line.
import { check } from "./commands/check";
import { run } from "./program";

void run([check]);
