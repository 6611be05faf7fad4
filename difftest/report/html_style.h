// The start of the HTML report, with all its style. The page has no script and loads nothing.
#pragma once

#include <string_view>

namespace simi::difftest {

inline constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>simi-difftest report</title>
<style>
:root { color-scheme: light dark; --red: #e5484d38; --green: #30a46c30; --amber: #ffb22440; --line: #8885 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; container-type: inline-size }
header { padding: .8rem 1.1rem; border-radius: .4rem }
h1 { margin: 0; font-size: 1.7rem } h2 { margin: 1.7rem 0 .5rem; font-size: 1.2rem } h3 { font-size: 1rem }
header p, header ul { margin: .3rem 0 0 }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin: .5rem 0 }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
code, pre, .cases tbody th { font: 13px/1.5 ui-monospace, monospace }
small { font: 12px system-ui, sans-serif; opacity: .8 }
.facts th, .shells tr > :first-child { width: 8rem }
.shells tr > :nth-child(3) { width: 16.5rem }
.count { display: inline-block; padding: 0 .4rem; margin: 0 .2rem .2rem 0; border-radius: .3rem; font-size: 13px }
.cases thead th { position: sticky; top: 0; z-index: 1; background: Canvas }
.cases thead th + th { width: var(--column) }
.cases pre { position: relative; box-sizing: border-box; width: 100cqw; margin: 0 -.6rem; padding: .4rem 1.2rem;
  background: Canvas }
.cases summary small.why { display: block; margin-left: 1.1rem }
.cases td { font-size: 13px }
.pass { background: var(--green) } .fail { background: var(--red) } .other { background: var(--amber) }
.parsed > * { font-style: italic }
.parsed .pass { background: repeating-linear-gradient(135deg, var(--green) 0 4px, transparent 4px 9px) }
.tag { border: 1px dashed; border-radius: .3rem; padding: 0 .3rem; white-space: nowrap }
.names { columns: 22rem; margin: .4rem 0; padding-left: 1.2rem }
summary { cursor: pointer }
pre { white-space: pre-wrap; margin: .4rem 0 }
.script { padding: .5rem .8rem; border-left: 3px solid var(--line) }
del, ins { display: block; text-decoration: none } del { background: var(--red) } ins { background: var(--green) }
.source { tab-size: 4; counter-reset: line }
.source > * { display: block; padding-left: 4em; min-height: 1.45em; color: inherit }
.source > ::before { counter-increment: line; content: counter(line); display: inline-block; width: 3em;
  margin: 0 1em 0 -4em; text-align: right; opacity: .5 }
.source mark { background: var(--red) } .source mark::before { content: "\2717  " counter(line); opacity: 1 }
.source .ran { background: var(--green) }
.measures { width: auto } .measures td { text-align: right; min-width: 6rem } .measures tr:first-child { font-weight: bold }
iframe { width: 100%; height: 40rem; border: 1px solid var(--line); box-sizing: border-box }
meter { width: 6rem; margin-right: .5rem }
</style>
)";

}  // namespace simi::difftest
