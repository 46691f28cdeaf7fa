openapi: 3.0.0
info: {title: Pets, version: "1"}
servers: [{url: "https://api.invalid/zqMARKERqz3Vb8Nc5Hs1"}]
paths: {/pets: {get: {operationId: listPets, responses: {"200": {description: The pets}}}}}
