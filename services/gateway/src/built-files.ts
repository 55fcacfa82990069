// The build puts it beside dist/server, from which the gateway runs.
const dist = new URL('../../../../', import.meta.url);

export const openApiFile = new URL('openapi.json', dist);
