/** Tests drive the bundles that users get, so every test run starts from a fresh build. */
export default async function build() {
  await import('../../scripts/build.mjs');
}
