import { builds } from "./commands/builds";
import { catalogue } from "./commands/catalogue";
import { check } from "./commands/check";
import { collect } from "./commands/collect";
import { hash } from "./commands/hash";
import { plan } from "./commands/plan";
import { preflight } from "./commands/preflight";
import { push } from "./commands/push";
import { serve } from "./commands/serve";
import { store } from "./commands/store";
import { token } from "./commands/token";
import { run } from "./program";

// Every run loads these files, so each imports its heavy parts inside its action.
await run([serve, check, push, collect, hash, preflight, plan, builds, catalogue, store, token]);
