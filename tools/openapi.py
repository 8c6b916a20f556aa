"""The OpenAPI 3.1 document of the REST API."""

import tomllib
from pathlib import Path

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor, MethodDescriptor

from tools.contract import Contract, Route, route_of, types_within
from tools.schemas import (
    Json,
    enum_schema,
    reference_to,
    request_schema,
    response_schema,
    schema_name,
    two_way_schema,
    value_schema,
)

# What belongs to HTTP alone, and so is in no proto.
REST = tomllib.loads(Path(__file__).with_name("rest.toml").read_text(encoding="utf-8"))


def openapi_document(contract: Contract) -> Json:
    routes = {method: route for method in contract.methods if (route := route_of(method))}
    paths: dict[str, Json] = {}
    for method, route in routes.items():
        path = route.path.format_map({field.name: f"{{{field.json_name}}}" for field in method.input_type.fields})
        paths.setdefault(path, {})[route.verb] = _operation(contract, method, route)
    socket = next(method for method in contract.methods if method.client_streaming)
    paths[REST["socket"]["path"]] = {"get": _socket_operation(socket)}
    components = REST["components"]
    return {
        "openapi": "3.1.0",
        "info": REST["info"],
        "tags": [{"name": service.name, "description": contract.comment(service)} for service in contract.services],
        "security": REST["security"],
        "paths": paths,
        "components": components | {"schemas": _schemas(contract, routes, socket) | components["schemas"]},
    }


def _operation(contract: Contract, method: MethodDescriptor, route: Route) -> Json:
    fields = method.input_type.fields
    operation: Json = {
        "operationId": method.name,
        "tags": [method.containing_service.name],
        "description": contract.comment(method),
        "parameters": [_parameter(contract, field, "path") for field in fields if field.name in route.path_fields],
    }
    if route.has_body:
        content = {"schema": reference_to(method.input_type.name)}
        if method.name in REST["examples"]:
            content["example"] = REST["examples"][method.name]
        operation["requestBody"] = {"required": True, "content": {"application/json": content}}
    else:
        operation["parameters"] += [_parameter(contract, field, "query") for field in _beside_path(method, route)]

    response = reference_to(method.output_type.name)
    if method.server_streaming:
        stream = REST["stream"]
        events = {"text/event-stream": {"schema": _event_schema(response)}}
        operation["parameters"] += stream["parameters"]
        operation["security"] = REST["security"] + stream["security"]
        outcomes = {"200": {"description": stream["open"], "content": events}, "204": {"description": stream["over"]}}
    else:
        description = contract.comment(method.output_type)
        outcomes = {"200": {"description": description, "content": {"application/json": {"schema": response}}}}
    return operation | {"responses": outcomes | {"default": {"$ref": "#/components/responses/Error"}}}


def _socket_operation(method: MethodDescriptor) -> Json:
    """OpenAPI cannot describe a WebSocket, so an extension names the client's messages."""
    socket = REST["socket"]
    received = {"application/json": {"schema": reference_to(method.output_type.name)}}
    return {
        "operationId": method.name,
        "tags": [method.containing_service.name],
        "description": socket["description"],
        "parameters": socket["parameters"],
        "x-client-messages": reference_to(method.input_type.name),
        "responses": {
            "101": {"description": socket["open"], "content": received},
            "default": {"$ref": "#/components/responses/Error"},
        },
    }


def _event_schema(message: Json) -> Json:
    """One server-sent event. OpenAPI 3.1 cannot describe a stream, so tools read this as the schema of each item."""
    contents = {"anyOf": [message, reference_to("ErrorResponse")]}
    data = {"type": "string", "contentMediaType": "application/json", "contentSchema": contents}
    properties = {"event": {"type": "string"}, "id": {"type": "string"}, "data": data}
    return {"type": "object", "properties": properties, "required": ["data"]}


def _parameter(contract: Contract, field: FieldDescriptor, place: str) -> Json:
    return {
        "name": field.json_name,
        "in": place,
        "required": place == "path",
        "description": contract.comment(field),
        "schema": value_schema(field) | ({"minLength": 1} if place == "path" else {}),
    }


def _beside_path(method: MethodDescriptor, route: Route) -> list[FieldDescriptor]:
    return [field for field in method.input_type.fields if field.name not in route.path_fields]


def _schemas(contract: Contract, routes: dict[MethodDescriptor, Route], socket: MethodDescriptor) -> Json:
    schemas: Json = {
        socket.input_type.name: request_schema(contract, socket.input_type, list(socket.input_type.fields)),
        socket.output_type.name: response_schema(contract, socket.output_type),
    }
    for method, route in routes.items():
        if route.has_body:
            schemas[method.input_type.name] = request_schema(contract, method.input_type, _beside_path(method, route))
        schemas[method.output_type.name] = response_schema(contract, method.output_type)

    sent = types_within(field for method in (*routes, socket) for field in method.input_type.fields)
    received = types_within(field for method in (*routes, socket) for field in method.output_type.fields)
    for held in {*sent, *received}:
        if isinstance(held, EnumDescriptor):
            schemas[held.name] = enum_schema(contract, held)
        elif held not in sent:
            schemas[held.name] = response_schema(contract, held)
        elif held not in received:
            schemas[held.name] = request_schema(contract, held, list(held.fields))
        else:
            schemas[held.name] = two_way_schema(contract, held)
    return dict(sorted((schema_name(name), schema) for name, schema in schemas.items()))
