import type { Delimiters } from "../edi/segments.ts";
import { groups, type Standard } from "../edi/standard.ts";

export const DELIMITERS: Delimiters = { component: ":", element: "+", decimal: ".", release: "?", segment: "'" };

/** The groups that the trade messages share: ORDERS, ORDRSP, ORDCHG, DESADV, INVOIC and their like. */
const GROUPS = groups({
  LIN: "until UNS CNT",
  CPS: "until UNS CNT",
  SEQ: "until UNS CNT",
  GID: "until UNS CNT EQD",
  UNS: "until",
  NAD: "LOC FII RFF DOC CTA",
  CTA: "COM",
  RFF: "DTM",
  DOC: "DTM",
  CUX: "DTM",
  PAT: "DTM PCD MOA",
  PYT: "DTM PCD MOA",
  TDT: "LOC",
  TOD: "LOC",
  LOC: "QTY DTM",
  PAC: "MEA QTY HAN PCI",
  PCI: "RFF DTM GIN GIR",
  PRI: "CUX APR RNG DTM",
  TAX: "MOA LOC",
  ALC: "ALI DTM QTY PCD MOA RTE RNG TAX",
  SCC: "FTX RFF QTY DTM",
});

const REMITTANCE = { ...GROUPS, ...groups({ DOC: "until UNS" }) };

const PARTIES = { e2: "sender", e2_2: "senderQualifier", e3: "receiver", e3_2: "receiverQualifier" };
const STAMP = { e4: "date", e4_2: "time", e5: "reference" };

export const EDIFACT: Standard = {
  interchange: {
    header: "UNB",
    trailer: "UNZ",
    names: { e1: "syntax", e1_2: "syntaxVersion", ...PARTIES, ...STAMP, e7: "application", e11: "test" },
  },
  group: { header: "UNG", trailer: "UNE", names: { e1: "type", ...PARTIES, ...STAMP } },
  message: {
    header: "UNH",
    trailer: "UNT",
    names: { e1: "reference", e2: "type", e2_2: "version", e2_3: "release", e2_4: "agency", e2_5: "association" },
  },
  groupsOf: (type) => (type === "REMADV" ? REMITTANCE : GROUPS),
};
