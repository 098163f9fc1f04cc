import { registerHooks } from 'node:module';

const TESTS = new URL('../../test/', import.meta.url).href;

// The tests' helpers are TypeScript files that import one another without an extension, which Node does not resolve.
registerHooks({
  resolve(specifier, context, next) {
    const url = specifier.startsWith('.') && new URL(specifier, context.parentURL).href;
    if (!url || !url.startsWith(TESTS)) return next(specifier, context);
    return { url: `${url}.ts`, format: 'module-typescript', shortCircuit: true };
  },
});

export const { launchBrowser } = await import('../../test/support/browser');
export const { codeServer, findCodeServer } = await import('../../test/editor/support/code-server');
export const { createProfile, packagedExtension } = await import('../../test/editor/support/profile');
