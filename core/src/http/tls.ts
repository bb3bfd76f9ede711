import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";

export interface TlsFiles {
  tlsCert?: string;
  tlsKey?: string;
}

export interface Credentials {
  cert: string;
  key: string;
  /** The first of the chain: the node's own. */
  certificate: X509Certificate;
}

/** What the flags name, checked to be a pair; nothing if there are none. */
export function readCredentials({ tlsCert, tlsKey }: TlsFiles): Credentials | undefined {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey)
    throw new Error(`--tls-${tlsCert ? "key" : "cert"} is missing. Give both --tls-cert and --tls-key, or neither.`);
  const [cert, certificate] = read("--tls-cert", tlsCert, "a certificate", (pem) => new X509Certificate(pem));
  // With a passphrase given, an encrypted key fails instead of asking at the terminal.
  const [key, privateKey] = read("--tls-key", tlsKey, "a private key without a passphrase", (pem) =>
    createPrivateKey({ key: pem, passphrase: "" }),
  );
  if (certificate.checkPrivateKey(privateKey)) return { cert, key, certificate };
  throw new Error(
    `--tls-key: ${tlsKey} is not the key of the first certificate in ${tlsCert}. Name a pair, with the node's own certificate before the rest of its chain.`,
  );
}

function read<Parsed>(flag: string, file: string, what: string, parse: (pem: string) => Parsed): [string, Parsed] {
  let pem: string;
  try {
    pem = readFileSync(file, "utf8");
  } catch (error) {
    // A key that was given in place of its path must not be printed.
    const named = file.includes("-----") ? "the value is PEM text, not a path, and" : file;
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${flag}: ${named} cannot be read (${code}). Name a file that this user may read.`);
  }
  try {
    return [pem, parse(pem)];
  } catch (cause) {
    throw new Error(`${flag}: ${file} does not hold ${what} in PEM format. Name a file that does.`, { cause });
  }
}
