openapi: 3.0.3
info: {title: Depot, version: "1"}
servers: [{url: "https://{region}.depot.example/v1", variables: {region: {default: eu}}}]
security: [{key: []}]
paths:
  /parcels:
    get:
      operationId: listParcels
      tags: [parcels]
      summary: List parcels
      parameters:
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: states, in: query, schema: {type: array, items: {type: string, enum: [new, sent]}}}
        - {name: bays, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: docks, in: query, style: spaceDelimited, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: size, in: query, style: deepObject, explode: true, schema: {$ref: "#/components/schemas/Size"}}
        - {name: near, in: query, content: {application/json: {schema: {$ref: "#/components/schemas/Size"}}}}
        - {name: "page[limit]", in: query, schema: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 50}}
        - {name: X-Zones, in: header, schema: {type: array, items: {type: integer}}}
        - {name: shift, in: cookie, required: true, schema: {type: string, enum: [day, night]}}
      responses: &ok {"200": {description: Done}}
    post:
      operationId: createParcel
      tags: [parcels]
      requestBody:
        required: true
        content:
          application/xml: {schema: {$ref: "#/components/schemas/Parcel"}}
          application/json: {schema: {$ref: "#/components/schemas/Parcel"}}
      responses: *ok
    delete:
      operationId: deleteParcels
      tags: [parcels]
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {type: integer}}}}}
      responses: *ok
  /parcels/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    put:
      operationId: replaceParcel
      tags: [parcels]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Parcel"}}}}
      responses: *ok
  /labels/{id}:
    put:
      operationId: uploadLabel
      tags: [标签]
      parameters: [{name: id, in: path, required: true, style: label, schema: {type: integer}}]
      requestBody: {required: true, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
      responses: *ok
    post:
      operationId: scanLabel
      tags: [标签]
      parameters: [{name: id, in: path, required: true, style: matrix, explode: true, schema: {type: array, minItems: 1, items: {type: integer}}}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: {type: string, format: binary}
                note: {type: string}
                manifest: {type: string}
                size: {$ref: "#/components/schemas/Size"}
                others: {type: array, items: {$ref: "#/components/schemas/Size"}}
            encoding:
              photo: {contentType: "image/png, image/jpeg"}
              manifest: {contentType: application/sdp}
              size: {contentType: application/vnd.depot+json}
      responses: *ok
  /shifts:
    post:
      tags: [staff]
      security: [{robot: [shifts]}, {staff: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [who], properties: {who: {type: string}, days: {type: array, items: {type: integer}}}}
            encoding: {days: {style: form, explode: false}}
      responses: *ok
  /broken:
    get:
      operationId: broken
      parameters: [{$ref: "other.yaml#/id"}]
      responses: *ok
components:
  securitySchemes:
    key: {type: apiKey, in: query, name: k}
    staff: {type: http, scheme: basic}
    robot: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {shifts: Plan shifts}}}}
  schemas:
    Size: {type: object, required: [width], properties: {width: {type: integer}, height: {type: integer}}}
    Stored: {type: object, required: [id, storedAt], properties: {id: {type: integer}, storedAt: {type: string, readOnly: true}}}
    Parcel:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - required: [code]
          properties:
            code: {type: string, pattern: "^[A-Z]{2}-\\d{3}$"}
            state: {type: string, nullable: true, enum: [new, sent, null]}
            inside: {type: array, items: {$ref: "#/components/schemas/Parcel"}}
