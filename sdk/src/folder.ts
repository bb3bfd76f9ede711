/** Taking files from a folder and putting them there, so that none is lost, taken twice or seen half-written. */
export { type Disposal, type Disposed, disposeOf, type TakenFile } from "./folder/dispose.ts";
export { throwFaults } from "./folder/faults.ts";
export { type Choice, chooser, compilePattern, type Groups, type NamePattern } from "./folder/names.ts";
export { arrivalOptions, departureOptions, fileNameOf, namePattern } from "./folder/options.ts";
export { type Placed, type Placing, placeFile } from "./folder/place.ts";
export { contentHash, FileChanged, hashOf, readFound } from "./folder/read.ts";
export { type Arrival, awaited, type Patience, type Sightings } from "./folder/readiness.ts";
export { type FoundFile, type Look, type Scan, scanFolder, UnreachableFolder, type Watch } from "./folder/scan.ts";
export { suffixed, temporaryName } from "./folder/spare-names.ts";
export { sameButForRename } from "./folder/stamp.ts";
