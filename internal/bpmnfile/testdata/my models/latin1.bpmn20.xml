<?xml version="1.0" encoding="ISO-8859-1"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:test">
  <process id="audit" name="Prüfung" isExecutable="true"><startEvent id="Begin"/></process>
</definitions>
