<?xml version="1.0" encoding="UTF-8" ?>
<XMLDB PATH="plagiarism/copytrail/db" VERSION="20270102" COMMENT="The copytrail plug-in's tables"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="../../../lib/xmldb/xmldb.xsd">
  <TABLES>
    <TABLE NAME="plagiarism_copytrail_mods" COMMENT="The assignments whose box has ever been ticked">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="cm" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="enabled" TYPE="int" LENGTH="1" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
        <FIELD NAME="showstudents" TYPE="int" LENGTH="1" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
        <FIELD NAME="fingerprint" TYPE="char" LENGTH="40" NOTNULL="false" SEQUENCE="false" COMMENT="Of the settings that the service has"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
        <KEY NAME="cm" TYPE="unique" FIELDS="cm"/>
      </KEYS>
    </TABLE>
    <TABLE NAME="plagiarism_copytrail_works" COMMENT="One for all the attempts of a student or a group">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="cm" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="firstattempt" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false" COMMENT="The id of the first attempt, by which the service knows the work"/>
        <FIELD NAME="attempt" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="The id of the attempt that was last dealt with"/>
        <FIELD NAME="timemodified" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="That attempt's, as it was then"/>
        <FIELD NAME="fingerprint" TYPE="char" LENGTH="40" NOTNULL="false" SEQUENCE="false" COMMENT="Of the authors and the files that were sent"/>
        <FIELD NAME="serial" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="What the service gave when it took them"/>
        <FIELD NAME="state" TYPE="char" LENGTH="12" NOTNULL="true" DEFAULT="unsent" SEQUENCE="false"/>
        <FIELD NAME="borrowed" TYPE="number" LENGTH="7" DECIMALS="6" NOTNULL="false" SEQUENCE="false"/>
        <FIELD NAME="needsalook" TYPE="int" LENGTH="1" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
        <FIELD NAME="problems" TYPE="text" NOTNULL="false" SEQUENCE="false" COMMENT="JSON: each in every language"/>
        <FIELD NAME="failures" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
        <FIELD NAME="nexttry" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
        <KEY NAME="firstattempt" TYPE="unique" FIELDS="firstattempt"/>
      </KEYS>
      <INDEXES>
        <INDEX NAME="cm" UNIQUE="false" FIELDS="cm"/>
      </INDEXES>
    </TABLE>
    <TABLE NAME="plagiarism_copytrail_erase" COMMENT="What the service has yet to erase">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="cm" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="0 for every assignment"/>
        <FIELD NAME="userid" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="0 for every user"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
      </KEYS>
    </TABLE>
  </TABLES>
</XMLDB>
