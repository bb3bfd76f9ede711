import { execFileSync } from "node:child_process";
import { join } from "node:path";

const openssl = (folder, command) => execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "pipe" });
const NEW = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";

/** A private authority in `folder`. `issue` makes a certificate for such names as `DNS:a.test,IP:127.0.0.1`. */
export function makeAuthority(folder) {
  openssl(folder, `${NEW} -subj /CN=authority -keyout authority.key -out authority.pem`);
  return {
    file: join(folder, "authority.pem"),
    issue(name, names = "IP:127.0.0.1") {
      const extensions = `-addext subjectAltName=${names} -addext basicConstraints=critical,CA:FALSE`;
      const signed = "-CA authority.pem -CAkey authority.key";
      openssl(folder, `${NEW} -subj /CN=${name} ${extensions} ${signed} -keyout ${name}.key -out ${name}.pem`);
      return { cert: join(folder, `${name}.pem`), key: join(folder, `${name}.key`) };
    },
  };
}
