import type { BackupView, Page, ProfileJobView, Trial } from "@millrace/sdk/api";
import type { Fields } from "@millrace/sdk/json";
import { type Api, pathOf } from "../../../api/client.ts";
import { jobPath } from "../../../live/sources.ts";
import { t } from "./texts.ts";

export interface Sample {
  /** What is sent: a file's own bytes, until its text is edited. */
  bytes: Blob;
  /** Absent if the bytes are not UTF-8. */
  text?: string;
  /** Where the bytes came from. */
  source?: string;
}

const MOST_BYTES = 2 ** 20;

export const typedSample = (text: string): Sample => ({
  text,
  bytes: new Blob([text], { type: "text/plain; charset=utf-8" }),
});

function checkSize(size: number): void {
  if (size > MOST_BYTES) throw new Error(t.tooLarge);
}

export async function sampleOf(bytes: Blob, source: string): Promise<Sample> {
  checkSize(bytes.size);
  // A text field has no other line end.
  const text = (await bytes.text()).replace(/\r\n?/g, "\n");
  return { bytes, source, text: /[\0\uFFFD]/.test(text) ? undefined : text };
}

/** Without a job, the profile's newest backup. */
export async function backupAsSample(api: Api, profile: string, job?: string): Promise<Sample> {
  const id = job ?? (await api.get<Page<BackupView>>("/backups", { profile, limit: 1 })).items[0]?.jobId;
  if (!id) throw new Error(t.noBackup);
  const { size, contentType } = await api.get<ProfileJobView>(`${jobPath(id)}/profile`);
  checkSize(size);
  const answer = await api.open(`${jobPath(id)}/backup`, new AbortController().signal);
  return sampleOf(new Blob([await answer.blob()], { type: contentType ?? "" }), t.backupOf(id));
}

const base64Of = (bytes: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/s, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(bytes);
  });

/** The part of a draft that a trial runs. The rest may be half filled in, and may hold secrets. */
export function triedPart(spec: unknown): Fields {
  const { parse, map, format, codes, onRecordError, extensions, queue, context } = Object(spec);
  return { receive: { channel: "http" }, parse, map, format, codes, onRecordError, extensions, queue, context };
}

/** With no draft, the saved profile is tried. */
export async function tryOut(api: Api, profile: string, { bytes }: Sample, draft?: Fields): Promise<Trial> {
  if (!draft) return api.upload(`${pathOf("/profiles", profile, "try")}?details=true`, bytes);
  const body = { spec: draft, sample: await base64Of(bytes), base64: true, contentType: bytes.type || undefined };
  return api.send("POST", pathOf("/profiles", profile, "try-draft"), body);
}
