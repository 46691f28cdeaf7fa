swagger: "2.0"
info: {title: Garden, version: "1"}
host: garden.example
basePath: /v2
consumes: [application/json]
paths:
  /beds:
    post:
      operationId: addBed
      parameters:
        - {name: bed, in: body, required: true, schema: {$ref: "#/definitions/Bed"}}
        - {name: rows, in: query, type: array, items: {type: integer}}
        - {name: crops, in: query, type: array, collectionFormat: multi, items: {type: string}}
      responses: {"200": {description: Done}}
  /photos:
    post:
      operationId: addPhoto
      consumes: [multipart/form-data]
      parameters:
        - {name: photo, in: formData, type: file, required: true}
        - {name: caption, in: formData, type: string}
      responses: {"200": {description: Done}}
definitions:
  Bed: {type: object, required: [name], properties: {name: {type: string}, area: {type: number, x-nullable: true}}}
