<?xml version="1.0" encoding="UTF-8"?>
<schedule length="4" width="4" height="2">
<tile id="(0,0)">
<timeslot value="0"><na rx="(0,0)" tx="(2,0)" route="EEL"/><router><output id="E" input="L"/></router></timeslot>
<timeslot value="1"><na rx="(0,0)" tx="(3,0)" route="WL"/></timeslot>
</tile>
<tile id="(2,0)"><timeslot value="0"><na tx="(1,1)" route="WSL"/></timeslot></tile>
<tile id="(0,1)"><timeslot value="2"><na tx="(1,1)" route="EL"/></timeslot></tile>
</schedule>
