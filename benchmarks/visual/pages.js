// The pages and photos of the set. The split was fixed before the comparison was tuned.
import { serveNodeRed, servePages } from '../../e2e/apps/serve.js';
import { heldBackApps, realApps } from '../speed/apps.js';

const oldNodeRed = () => serveNodeRed(undefined, 'node-red-0');

/** Each page has an app that serves it, a path, and two of scikit-image's sample photos. */
export const halves = {
  tuned: {
    'swagger-ui-5': [servePages, '/swagger-ui/', ['astronaut.png', 'brick.png']],
    'swagger-ui-3': [servePages, '/swagger-ui/3.html', ['rocket.jpg', 'coins.png']],
    quill: [servePages, '/quill/', ['coffee.png', 'grass.png']],
    'json-editor': [realApps['json-editor'], '/json-editor.html', ['retina.jpg', 'page.png']],
    'svg-edit': [heldBackApps['svg-edit'], '/', ['ihc.png', 'logo.png']],
    tiddlywiki: [() => realApps.tiddlywiki(), '/', ['clock_motion.png', 'astronaut.png']],
  },
  'held-back': {
    'node-red-4': [serveNodeRed, '/', ['chelsea.png', 'gravel.png']],
    'node-red-0': [oldNodeRed, '/', ['motorcycle_left.png', 'moon.png']],
    shoelace: [servePages, '/shoelace/', ['camera.png', 'color.png']],
    codemirror: [servePages, '/editors/', ['hubble_deep_field.jpg', 'text.png']],
    bpmn: [heldBackApps.bpmn, '/bpmn.html', ['cell.png', 'motorcycle_right.png']],
    'swagger-ui-2': [servePages, '/swagger-ui/2.html', ['chelsea.png', 'camera.png']],
  },
};
