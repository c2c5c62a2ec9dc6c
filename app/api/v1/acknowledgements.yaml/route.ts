import * as api from "@/lib/api/endpoints/acknowledgements";
import { writeEntries } from "@/lib/report/acknowledgement-file";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";
import { listEntries } from "@/lib/store/acknowledgements";

export const GET = route(api.downloadAcknowledgements, async (_, { db }) =>
  download(writeEntries(await listEntries(db)), "application/yaml; charset=utf-8", "acks", "yaml"),
);
