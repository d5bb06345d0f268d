const SECRET_NAMES = [
  /^\.env|\.env$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/,
  /^[._]netrc$|^\.(npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|s3cfg|boto|vault-token)$/,
  /credentials\.(json|csv|toml)$|^(service[-_]?account|client_secret).*\.json$|^secrets?\.(json|toml|ya?ml)$/,
  /^kubeconfig$|\.tfstate(\.backup)?$|\.tfvars$/,
];
const SECRET_PLACES =
  /(^|\/)(\.aws\/credentials|\.kube\/config|\.docker\/config\.json|\.azure\/[^/]+|\.config\/gcloud\/[^/]+|\.ssh\/[^/]+)$/;
const HARMLESS = /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults)($|[._-])|\.(pub|md|[cm]?[jt]s)$/;

/** Whether a file goes by one of the usual names of those that hold keys or passwords. */
export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase().replaceAll('\\', '/');
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  return (SECRET_NAMES.some((pattern) => pattern.test(name)) || SECRET_PLACES.test(lower)) && !HARMLESS.test(name);
}
