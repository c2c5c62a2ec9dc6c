import type { Migration } from "kysely";
import * as snapshots from "./001-snapshots";
import * as sources from "./002-sources";
import * as fleet from "./003-fleet";
import * as access from "./004-access";
import * as announcements from "./005-announcements";
import * as screenRanks from "./006-screen-ranks";
import * as proposals from "./007-proposals";
import * as catalogueReads from "./008-catalogue-reads";
import * as nodeGroups from "./009-node-groups";
import * as causes from "./010-causes";
import * as acknowledgements from "./011-acknowledgements";
import * as formerClusters from "./012-former-clusters";
import * as changes from "./013-changes";
import * as sharedHistory from "./014-shared-history";
import * as uncheckedFindings from "./015-unchecked-findings";

/** Run in the order of their names. Never edit one that has been released: add another. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-snapshots": snapshots,
  "002-sources": sources,
  "003-fleet": fleet,
  "004-access": access,
  "005-announcements": announcements,
  "006-screen-ranks": screenRanks,
  "007-proposals": proposals,
  "008-catalogue-reads": catalogueReads,
  "009-node-groups": nodeGroups,
  "010-causes": causes,
  "011-acknowledgements": acknowledgements,
  "012-former-clusters": formerClusters,
  "013-changes": changes,
  "014-shared-history": sharedHistory,
  "015-unchecked-findings": uncheckedFindings,
};
