/** A trait's, tool's or entry's name, cut to fit its column. */
export function Name({ text }: { text: string }) {
  return (
    <span class="ov-name clip" title={text}>
      {text}
    </span>
  );
}
