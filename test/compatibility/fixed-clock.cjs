// Preloaded, so that stored records never grow old.
const NOON = Date.UTC(2026, 11, 1, 12);
Date.now = () => NOON;
