import type { ComponentChildren } from 'preact';

/** In pixels, as lists.css lays it out. */
export const ROW_HEIGHT = 44;

interface ListRowProps {
  tooltip?: string;
  /** The second line, after any badges. */
  detail: ComponentChildren;
  badges?: ComponentChildren;
  children: ComponentChildren;
}

export function ListRow({ tooltip, detail, badges, children }: ListRowProps) {
  return (
    <div class="ov-row" title={tooltip}>
      <div>{children}</div>
      <div class="ov-detail">
        {badges}
        <span class="clip">{detail}</span>
      </div>
    </div>
  );
}
