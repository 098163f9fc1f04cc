import module from 'node:module';

/** From Node 22.8 on, keeps the compiled form of what is imported after this call, which shortens later starts. */
export function cacheCompiledCode(): void {
  (module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
}
