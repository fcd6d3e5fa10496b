/** The minor version. Returns NaN for another major version, a range or a Terraform token. */
export function minorOf(version: string, major: number): number {
  return Number(new RegExp(`^v?${major}\\.(\\d+)\\.\\d`).exec(version)?.[1]);
}
