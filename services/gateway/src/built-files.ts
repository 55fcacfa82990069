// The build puts these beside dist/server, from which the gateway runs.
const dist = new URL('../../../../', import.meta.url);

export const openApiFile = new URL('openapi.json', dist);
export const studioFolder = new URL('studio/', dist);
