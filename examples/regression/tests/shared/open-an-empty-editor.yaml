name: Open an empty editor
description: Deploys one empty flow through the admin API, so that no test sees what another deployed.
baseUrl: http://127.0.0.1:5783
steps:
  - { type: request, url: /auth/token, json: { client_id: node-red-admin, grant_type: password, scope: "*", username: admin, password: "{{secret.PASSWORD}}" }, jsonPath: access_token, as: token }
  - { type: request, url: /flows, headers: { authorization: "Bearer {{token}}" }, json: [ { id: home, type: tab, label: Home } ] }
  - { type: goto, url: / }
  - { type: assertTexts, target: { css: "#red-ui-workspace-tabs li" }, values: [ Home ] }
  - { type: assertHidden, target: { css: "#red-ui-loading-progress" } }
