package exprgen

import "strings"

// rules splits alternatives, which stand on separate lines or between semicolons.
func rules(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == ';' })
	for i, rule := range all {
		all[i] = strings.TrimSpace(rule)
	}
	return all
}

var grammar = map[string][]string{
	"<template>": rules(`${<any>}; ${<any>}; ${<any>}; ${<boolean>}; ${<number>}; #{<any>}; a ${<any>} b; ${<any>}${<any>}
		\${<any>} \\#{x} $ # \ ${<text>}; ${<any>}#{<any>}; ${<change>}; ${(<change>) == null}|${list}${map}${names}${table}${doc}`),
	"<any>": rules(`<boolean>; <number>; <text>; <date>; <joda>; <list>; <map>; <node>; <loose>`),

	"<boolean>": rules(`true; false; yes; no; map.on; table['on']; doc.prop('on').boolValue()
		<number> <comparison> <number>; <number> <comparison> <number>; <text> <comparison> <text>; <date> <comparison> <date>
		<loose> == <text>; <loose> != null; <list> == <list>; <map> ne <map>; <joda> <comparison> <joda>
		(<boolean> && <boolean>); (<boolean> || <boolean>); <boolean> and <boolean> or <boolean>; !(<boolean>); not (<boolean>)
		empty <loose>; empty <list>; !empty <text>; empty <map>; (<boolean> ? <boolean> : <boolean>)
		<text>.equals(<any>); <text>.contains(<text>); <text>.startsWith(<text>); <text>.endsWith(<text>); <text>.isEmpty()
		<text>.equalsIgnoreCase(<text>); <text>.matches(<pattern>); <text>.isBlank(); <text>.blank
		<list>.contains(<scalar>); <list>.isEmpty(); <list>.containsAll(<list>); <map>.containsKey(<key>); <map>.containsValue(<scalar>)
		<date>.before(<date>); <date>.after(<date>); <joda>.isBefore(<joda>); <joda>.isAfter(<date>.time); (<number>).equals(<number>)
		<node>.hasProp(<key>); <node>.isArray(); <node>.isNull(); <node>.isValue(); <node>.isNumber(); <node>.object
		execution.hasVariable(<name>); execution.getVariable(<name>) == null`),
	"<comparison>": {"==", "!=", "<", "<=", ">", ">=", "eq", "ne", "lt", "le", "gt", "ge"},

	"<number>": rules(`0; 1; 2; 7; 7.0; 2.5; .1; 1e7; 12E-5; 2147483648; 9223372036854775807; small; count; large; price; map.b; list[0]
		<number> <operator> <number>; (<number> <operator> <number>); (<number> <operator> seven); (nothing <operator> <number>); -<number>
		(<boolean> ? <number> : <number>); <text>.length(); <text>.indexOf(<text>); <text>.lastIndexOf(<text>); <text>.indexOf(<text>, <index>)
		<text>.compareTo(<text>); <text>.hashCode(); <list>.size(); <list>.indexOf(<scalar>); <map>.size(); <date>.time; <date>.<dateField>
		<joda>.<jodaField>; (<number>).intValue(); (<number>).longValue(); (<number>).doubleValue(); doc.prop('a').numberValue()
		doc.prop('all').elements().size()`),
	"<operator>": rules(`+; -; *; /; *; +; div; %; mod`),
	"<index>":    rules(`0; 1; 2; 0; 1; small; count; -1; '1'; 1.9`),

	"<text>": rules(`word; seven; blank; 'a'; "x"; 'A b '; '7.5'; 'TRUE'; 'it\'s'; '日本'; map.a; names[0]; doc.prop('b').stringValue()
		<text>.concat(<any>); <text>.toUpperCase(); <text>.toLowerCase(); <text>.trim(); <text>.substring(<index>)
		<text>.substring(<index>, <index>); <text>.replace(<text>, <text>); <text>.replaceAll(<pattern>, <replacement>)
		<text>.replaceFirst(<pattern>, <replacement>); <text>.split(<pattern>)[0]; <text>.repeat(2); (<any>).toString()
		<joda>.toString(<layout>); (<boolean> ? <text> : <text>); word.charAt(<index>).toString()`),
	"<pattern>":     rules(`'a'; ' '; ','; '.'; '.*'; '\\d+'; '[a-z]*'; '(\\w)(\\w)'; '^S|b$'; '\\s*,\\s*'; ''; '(?i)true|A'`),
	"<replacement>": rules(`''; '-'; '$0$0'; '[$1]'; '\\$'`),
	"<layout>":      rules(`'yyyy-MM-dd'; 'dd.MM.yy HH:mm:ss.SSS'; "yyyy-MM-dd'T'hh:mm a Z"; 'EEE, d MMMM YYYY'; 'D w e ZZ'`),

	"<date>":      rules(`day; now(); <joda>.toDate()`),
	"<dateField>": rules(`year; month; date; day; hours; getMinutes(); getTime()`),
	"<joda>": rules(`dateTime(); dateTime().withMillis(day.time); <joda>.plus<unit>(<index>); <joda>.minus<unit>(<index>); <joda>.plus(86400000)
		<joda>.withTimeAtStartOfDay(); <joda>.withDayOfMonth(30); <joda>.withHourOfDay(<index>); <joda>.withDayOfWeek(<index>)
		<joda>.withMonthOfYear(<index>); <joda>.withTime(8, 30, 0, <index>); <joda>.withYear(2031)`),
	"<unit>":      rules(`Years; Months; Weeks; Days; Hours; Minutes; Seconds; Millis`),
	"<jodaField>": rules(`year; monthOfYear; dayOfMonth; getDayOfWeek(); dayOfYear; weekOfWeekyear; getHourOfDay(); millis`),

	"<list>": rules(`list; names; list[5]; table.b; doc.fieldNames(); <list>.subList(0, 1); <map>.keySet(); <map>.values()
		JSON(<list>).mapTo('java.util.ArrayList')`),
	"<map>":  rules(`map; table; map.in; map['none']; doc.mapTo('java.util.HashMap')`),
	"<key>":  rules(`'a'; 'b'; 'on'; 'in'; 'none'; 'all'; 'zz'`),
	"<name>": rules(`'count'; 'nothing'; 'list'; 'absent'`),
	"<node>": rules(`doc; doc.prop('in'); doc.prop('all'); S('[1, "x"]'); doc.prop(<key>); doc.prop('all').elements()[1]; JSON(<map>); JSON(<list>)
		doc.jsonPath(<path>).element(); doc.jsonPath('$.all[?(<filter>)]').element()`),
	"<path>": rules(`'$'; '$.a'; 'in.a'; "$['b']"; '$.all[0].b'; '$.all[-1]'; '$.all[1:]'; '$.all[0,2]'; '$.all[*].a'; '$..a'; '$.in.*'; '$.all.length()'`),
	"<filter>": {
		`@.a`, `!@.b`, `@.a == 1`, `@.a != 1`, `@.a > 1`, `@.a <= 2.5`, `@.b == "7"`, `@.b == 7`, `@.a == "1"`, `@ == 3`, `@.a == null`,
		`<filter> && <filter>`, `(<filter> || <filter>)`,
	},

	"<scalar>": rules(`1; 'a'; 2.5; null; true; count; list[0]; 'x'`),
	"<loose>": rules(`null; nothing; unset; map.zz; nothing.a; list[9]; <list>[<index>]; <map>[<key>]; <map>.get(<key>); execution.getVariable(<name>)
		<map>.getOrDefault(<key>, <scalar>)`),
	"<change>": rules(`blob; upload; markup; absent; absent.run(); (<any>).foo; (<any>).foo(<any>); nothing.foo(); (<loose>).toString(); foo(); now(1); <list>.get(<index>)
		<node>.value(); <node>.stringValue(); <node>.elements(); <node>.prop(<key>); <node>.prop(<key>, <any>); <node>.deleteProp(<key>)
		<node>.append(<any>); <node>.removeAt(<index>); <node>.insertAt(<index>, <scalar>); <node>.indexOf(<scalar>); S(<any>); JSON(<text>)
		list.add(<any>); names.add(<text>); list.remove(<index>); names.set(<index>, <text>); map.put(<key>, <scalar>); table.remove(<key>)
		execution.setVariable('out', <any>); execution.setVariableLocal('out', <any>); execution.removeVariable(<name>)`),

	"<timeDuration>": rules(`<period>; <period>; <period>; <period>; <instant>/<period>; <period>/<instant>; R<n>/<period>`),
	"<timeDate>":     rules(`<instant>; <instant>; <instant>; <period>; P<n>W<n>D; P-<n>MT<n>,5S`),
	"<timeCycle>": rules(`R<n>/<period>; R<n>/<period>; R/PT<n>H; R<n>/<instant>/<period>; R/<instant>/P<n>D; R<n>/<period>/<instant>
		R<n>/<instant>/2033-03-04; <cron>; <cron>; <cron>`),
	"<period>": rules(`PT<n>S; PT<n>M; PT<n>H; P<n>D; P<n>W; P<n>M; P<n>Y<n>M; PT<n>.25S; P<n>DT<n>H<n>M; P<n>Y<n>M<n>DT<n>S`),
	"<n>":      rules(`1; 2; 3; 5; 13; 45`),
	"<instant>": rules(`2031-01-31; 2032-02-29T<clock>; 2030-12-31T<clock>Z; 2031-06-15T<clock>+02:00; 2031-03-01T<clock>-0530; 2024-05-31T<clock>
		2031-W10-3; 2031-100T<clock>; 2031-<n>-<n>`),
	"<clock>": rules(`10; 23:59; 08:15:30; 12:00:00.250; 0<n>:00`),
	"<cron>": rules(`<sixty> <sixty> <hours> <monthDays> <months> ?; 0 <sixty> <hours> ? <months> <weekDays>; 0 0 <hours> * * <weekDays>
		0 0 <hours> <monthDays> * <weekDays>; 0 <sixty> * * *`),
	"<sixty>":     rules(`0; 0; *; <n>; */<n>; 0/<n>; 10-40/7; 5,35; 20-22`),
	"<hours>":     rules(`0; *; <n>; 9-17; */5; 8,20`),
	"<monthDays>": rules(`*; 1; 31; <n>; L; L-<n>; LW; 1W; 15W; */10; 2/7; 10-12`),
	"<months>":    rules(`*; *; 2; MAR; jan,Jul; 4-6; */5`),
	"<weekDays>":  rules(`*; MON; 0; 7; MON-FRI; 1-5; SAT,SUN; SAT-SUN; 5L; TUE#2; 3#5; 1/2; */2`),
}
