"""A call that is half typed, or given what its library would refuse, leaves the rest of the file indexed."""

from edgehop.testing import graph_of

HEAD = """
import express from "express"; import Fastify from "fastify"; import { Hono } from "hono";
import Koa from "@koa/router";
import axios from "axios"; import ky from "ky"; import useSWR from "swr"; import { createRouter } from "vue-router";
import { provideRouter, Router } from "@angular/router"; import { useRoutes, redirect } from "react-router";
import { fetchBaseQuery } from "@reduxjs/toolkit/query"; import "@nestjs/common"; // NSwag
declare const router: Router;
const loop = [{ path: "a", children: loop, loadChildren: () => loop, component: memo(loop) }];
function list() {}
express().get("/pens", list);
function load() { fetch("/pens"); }
"""
CALLEES = """
express().use express().route().get Fastify().route Fastify().register Fastify().get Hono_.on Hono_.openapi Hono_.route
Hono_.get Koa_.get Koa_.use Koa_.prefix axios axios.post ky.create().get $fetch useFetch useSWR $.ajax $().load $http
$resource Restangular.one().get Restangular.all().customPUT fetchBaseQuery toPathString api.request api.get
provideRouter
router.navigate createRouter $router.push useRoutes redirect app.setGlobalPrefix app.enableVersioning location.assign
"""
ARGUMENTS = ("", "null", "[]", "{}", "loop", "() => {}, 1", '"", {}, []')


def test_odd_arguments():
    calls = [f"{callee}({given});" for callee in CALLEES.split() for given in ARGUMENTS]
    code = HEAD + "const Hono_ = new Hono(), Koa_ = new Koa();\n" + "\n".join(calls)
    edges = graph_of({"a.ts": code}, ["oxc"])[1]
    assert ("Method:js|a.ts#load", "Method:js|a.ts#list") in {(edge.source, edge.target) for edge in edges}
