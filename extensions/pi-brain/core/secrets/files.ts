import { toPosix } from "../pages/paths.ts";

const SECRET_PATHS = [
  /(?:^|\/)\.env(?:rc|[._-][^/]*|~)?$|\.env$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate|tfvars)(?:\.(?:bak|backup|old))?$/,
  /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?$/,
  /(?:^|\/)(?:[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token|\.dev\.vars|kubeconfig)$/,
  /(?:^|\/)(?:\.?credentials|secrets?|client_secret[^/]*)\.(?:json|ya?ml|toml)$/,
  /(?:^|\/)(?:\.(?:ssh|gnupg)(?:\/|$)|\.aws\/credentials$|\.kube\/config$|\.docker\/config\.json$|agent\/auth\.json$)/,
];
const ENV_EXAMPLE = /(?:^|\/)\.env[._-](?:[^/]*\.)?(?:example|sample|template|dist)$/;

export const SECRET_FILE = "It is a .env or key file, which is never read. Write down what matters without the secrets.";

const hasSecretName = (path: string): boolean => SECRET_PATHS.some((pattern) => pattern.test(path));

/** Whether a file's name says that it exists to hold secrets. */
export function isSecretFile(path: string): boolean {
  const name = toPosix(path).toLowerCase();
  return hasSecretName(name) && !ENV_EXAMPLE.test(name);
}

/** The stricter test for files that are shown unredacted: it also covers `.env.example`, and a folder such as `prod.env/`. */
export function mayHoldSecrets(path: string): boolean {
  const name = toPosix(path).toLowerCase();
  return [...name.matchAll(/\/|$/g)].some(({ index }) => hasSecretName(name.slice(0, index)));
}

/** Whether a text is a private key, whatever its file is called. */
export function isKeyText(text: string): boolean {
  const start = text.slice(0, 500);
  return /^\s*(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-|\{\s*"type": ?"service_account")/.test(start);
}
