"""A small roster, as CSV text and as parsed students."""

from apteach.homework.students import Student

PLAIN_ROSTER = "id,name\n007,Åse Test\n7,Bo Test\nx9,Cy Test\n"
STUDENTS = [Student("007", "Åse Test"), Student("7", "Bo Test"), Student("x9", "Cy Test")]

CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,hw1 (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,6.00,(read only)
"Test, Åse",101,007001,a@example.org,Section 1,,
"Test, Bo",102,007002,b@example.org,Section 1,,
"Student, Test",199,,0123456789abcdef0123456789abcdef01234567,Section 1,,
"""
MOODLE_ROSTER = """\
"First name","Last name","ID number",Institution,"Email address","Last downloaded from this course"
Åse,Test,,,a@example.org,1700000000
Bo,Test,,,b@example.org,1700000000
"""
MOODLE_WORKSHEET = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade"
"Participant 9001","Åse Test",a@example.org,"No submission",,6.00
"Participant 9002","Bo Test",b@example.org,"No submission",,6.00
"""
GITHUB_ROSTER = """\
"identifier","github_username","github_id","name"
"a@example.org","test-a","1","Åse Test"
"b@example.org","test-b","2","Bo Test"
"""
